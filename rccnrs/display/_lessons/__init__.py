"""What serves one lesson of the book: its explorers, pictures and exercise check."""
