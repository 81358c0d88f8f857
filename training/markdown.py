"""Tables as the docs hold them."""


def row(*cells: object, digits: int = 1) -> str:
    shown = (f"{x:.{digits}f}" if isinstance(x, float) else str(x) for x in cells)
    return f"| {' | '.join(shown)} |"


def head(*names: str) -> str:
    return f"{row(*names)}\n{row(*['---'] * len(names))}"
