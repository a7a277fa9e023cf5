"""The pages of the app and what they share. Presentation only: the work is done by `rag.api`."""
