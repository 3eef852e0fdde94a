"""What serves the ERC paper and its chapters: the studies and the claims."""
