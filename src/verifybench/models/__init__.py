"""Model clients and the reply cache."""
