"""What `firstnets learn` and `firstnets check` do."""
