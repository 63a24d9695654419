"""The shipped pen encoder: convolutions, a BiLSTM and a codebook over one RHS."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.codebook import Codebook, embedding

FEATURES = 12


def step_features(rhs: Tensor) -> Tensor:
    """(RHSs, steps, 3) moves in letter heights to (RHSs, steps, FEATURES) near unit scale."""
    planes = rhs.permute(2, 0, 1).contiguous()  # arithmetic along an axis of two is slow
    move, real = planes[:2], planes[2]
    speed = move.square().sum(0).sqrt()
    heading = move / (speed + 0.01)
    (x, y), (last_x, last_y) = heading, functional.pad(heading, (1, -1))
    turn_cosine, turn_sine = x * last_x + y * last_y, y * last_x - x * last_y
    log_speed = (speed + 0.02).log() + 1.8
    speed_change = log_speed - functional.pad(log_speed, (1, -1))
    # Where the pen is, relative to the straight line that best follows the RHS.
    place = move.cumsum(-1)
    ramp = torch.linspace(-1, 1, rhs.shape[1], device=rhs.device)
    place = place - place.mean(-1, keepdim=True)
    place = place - ramp * (place * ramp).mean(-1, keepdim=True) / ramp.square().mean()
    squashed = torch.cat([5 * move, 2 * place])
    squashed = squashed.sign() * (squashed.abs() + 1).log() * 1.4
    rest = [x, y, turn_cosine, 2 * turn_sine, log_speed, speed_change, 2 * real - 1, 2 * x * y]
    return torch.stack([*squashed, *rest]).permute(1, 2, 0).contiguous()


def _convolution(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    # Two-dimensional with a height of one: channels-last kernels exist only for that shape.
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, (1, kernel), (1, stride), (0, kernel // 2), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = _convolution(channels, channels, 3)

    def forward(self, maps: Tensor) -> Tensor:
        return torch.add(maps, self.branch(maps))


class PenNetwork(nn.Module):
    """(RHSs, steps, 3) to (RHSs, dimensions). Any number of steps from eight up will do."""

    def __init__(self, *, width: int = 128, dimensions: int = 768) -> None:
        super().__init__()
        self.dimensions = dimensions
        fine, coarse, memory = 3 * width // 4, 5 * width // 4, width // 2
        self.front = nn.Sequential(
            _convolution(FEATURES, width // 2, 5),
            _convolution(width // 2, fine, 5, stride=2),
            _Residual(fine),
            _convolution(fine, coarse, 3),
            _Residual(coarse),
        )
        self.lstm = nn.LSTM(coarse, memory, batch_first=True, bidirectional=True)
        self.pool = Codebook(coarse + 2 * memory, kinds=fine, traits=24)
        self.embed = embedding(self.pool.size, dimensions)

    def forward(self, rhs: Tensor) -> Tensor:
        local = self.front(step_features(rhs).transpose(1, 2).unsqueeze(2))
        local = local.squeeze(2).transpose(1, 2)
        with torch.autocast("cuda", enabled=False):  # cuDNN's half precision loses small gradients
            context = self.lstm(local.float())[0].to(local.dtype)
        both = torch.cat([local, context], dim=-1).unsqueeze(1).permute(0, 3, 1, 2)
        return torch.as_tensor(self.embed(self.pool(both)[:, 0]))
