"""`serve` and `backup`."""
