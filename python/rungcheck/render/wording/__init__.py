"""What results say to people, as text and tables."""
