"""What users store: certificates, protocols and signatures, and the claims in them."""
