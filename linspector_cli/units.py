def units() -> None:
    raise NotImplementedError
