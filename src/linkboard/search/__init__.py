"""The compiled searches. They name no game, and `engine` drives them."""
