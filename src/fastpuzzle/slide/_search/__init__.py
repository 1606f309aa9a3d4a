"""The searches for boards. They see relabelled boards, and import no verb."""
