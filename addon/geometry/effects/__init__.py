"""What a drive leaves behind, and where a model's lamps are, as arrays."""
