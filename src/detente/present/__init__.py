"""Reports, receipts and maps. Each is made from what one viewer knows, and from nothing else."""
