"""To and from a learning management system: downloads, rosters and grade files."""
