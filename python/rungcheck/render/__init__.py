"""What results look like: their wording, the terminal, reports and plots."""
