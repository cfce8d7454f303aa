"""Which spellings count as one word."""


def caseless(text: str) -> str:
    """Equal for spellings that may get the same vector, whatever the language's casing rules."""
    return text.replace("İ", "i").lower().replace("ı", "i")
