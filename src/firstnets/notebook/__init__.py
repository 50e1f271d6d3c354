"""A student's notebook, without running it: its cells, its repair, and how to show it safely."""
