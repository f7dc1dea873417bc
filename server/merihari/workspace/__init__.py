"""What is on disk: settings, dismissals, models and manuscripts."""
