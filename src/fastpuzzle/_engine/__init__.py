"""What a puzzle must supply, and each verb written once on top of that."""
