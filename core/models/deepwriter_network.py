"""DeepWriter and Half DeepWriter, of Xing and Qiao (2016), as published."""

import torch
from torch import Tensor, nn

LAST_MAPS = 6 * 6  # of a 113 × 113 patch


def _convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, kernel, stride, int(kernel == 3)), nn.ReLU(inplace=True)]


def _connected(inputs: int, outputs: int) -> list[nn.Module]:
    return [nn.Linear(inputs, outputs), nn.ReLU(inplace=True), nn.Dropout(0.5)]


class DeepWriterNetwork(nn.Module):
    """(windows, streams, 113, 113) to (windows, dimensions). `classifier` gives the logits.

    `width` is that of the first convolution, and the others keep their proportion to it.
    """

    def __init__(
        self,
        *,
        classes: int,
        width: int = 96,
        dimensions: int = 1024,
        streams: int = 2,
        ratio: float = 0.1,
    ) -> None:
        super().__init__()
        self.dimensions, self.streams, self.ratio = dimensions, streams, ratio
        narrow, wide = 8 * width // 3, 4 * width
        self.stream = nn.Sequential(
            *_convolution(1, width, 5, 2),
            nn.MaxPool2d(3, 2),
            *_convolution(width, narrow),
            nn.MaxPool2d(3, 2),
            *_convolution(narrow, wide),
            *_convolution(wide, wide),
            *_convolution(wide, narrow),
            nn.MaxPool2d(3, 2),
            nn.Flatten(),
            *_connected(LAST_MAPS * narrow, dimensions),
            *_connected(dimensions, dimensions),
        )
        self.classifier = nn.Linear(dimensions, classes)
        for layer in self.stream:  # the paper names no initialisation; this is He's
            if isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None:
                nn.init.kaiming_normal_(layer.weight)
                nn.init.zeros_(layer.bias)

    def forward(self, patches: Tensor) -> Tensor:
        outputs = self.stream(patches.flatten(0, 1).unsqueeze(1))
        return torch.sum(outputs.unflatten(0, patches.shape[:2]), dim=1)
