"""Our own two forests: of representatives, and of precedents."""
