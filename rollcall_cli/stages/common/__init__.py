"""What passes between stages: loading artifacts for a model, and checking the tables that users give."""
