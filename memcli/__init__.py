"""A personal memory for AI chats and notes."""
