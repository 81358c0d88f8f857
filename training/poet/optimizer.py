"""Muon for the matrices and AdamW for the rest."""

from concurrent.futures import Executor
from functools import partial

import torch
from torch import Tensor, nn

from training.poet.model import Poet


def _orthogonalise(update: Tensor) -> Tensor:
    """Newton-Schulz in the update's own type. torch.optim.Muon insists on bf16."""
    x = update.T if update.shape[0] > update.shape[1] else update
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if update.shape[0] > update.shape[1] else x


class Optimizer(nn.Module):
    RATE, MOMENTUM, DECAY = 0.01, 0.95, 0.05

    def __init__(self, model: Poet, precision: torch.dtype) -> None:
        super().__init__()
        self._precision = precision
        self._matrices = [m.weight for m in model.modules() if isinstance(m, nn.Linear)]
        self.velocities = nn.ParameterList(
            nn.Parameter(torch.zeros_like(w), requires_grad=False) for w in self._matrices
        )
        vectors = [p for p in model.parameters() if p.dim() == 1]
        self._rates = (0.02, 0.004)
        self._adam = torch.optim.AdamW(
            [
                {"params": [model.chars.weight, model.features.weight], "weight_decay": 0.005},
                {"params": vectors, "weight_decay": 0.0},
            ],
            betas=(0.9, 0.99),
            eps=1e-10,
            fused=True,
        )

    def get_extra_state(self) -> dict[str, object]:
        return self._adam.state_dict()

    def set_extra_state(self, state: dict[str, object]) -> None:
        self._adam.load_state_dict(state)

    def step(self, scale: float, pool: Executor) -> None:
        for group, rate in zip(self._adam.param_groups, self._rates, strict=True):
            group["lr"] = rate * scale
        self._adam.step()
        list(pool.map(partial(self._move, self.RATE * scale), self._matrices, self.velocities))

    @torch.no_grad()
    def _move(self, rate: float, weight: Tensor, velocity: Tensor) -> None:
        assert weight.grad is not None
        velocity.lerp_(weight.grad, 1 - self.MOMENTUM)
        update = _orthogonalise(weight.grad.lerp(velocity, self.MOMENTUM).to(self._precision))
        weight.mul_(1 - rate * self.DECAY)
        weight.sub_(update, alpha=rate * max(1, len(weight) / weight.shape[1]) ** 0.5)
