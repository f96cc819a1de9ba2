"""What a record asks to be kept back. The archive's publication plan puts the answers of all records together."""
