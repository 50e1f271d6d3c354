"""What nbgrader_config.py names, so that nbgrader's commands and buttons do what ours do."""
