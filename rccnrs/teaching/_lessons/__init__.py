"""The ready-made explorers and pictures of the chapters."""
