"""Trains a small adaptive LUT, and saves its grade for a dark picture: adaptive_lut.py [OUT.cube]

A network looks at each picture and blends a few 3D tables for it. Here it learns to correct
exposure and give the look "teal-orange". Put your own pictures and edits in `examples`.
"""

import sys

import torch
from torch import Tensor, nn

import lutgrade
from lutgrade.torch import identity_table, swiglu, trilinear

device = "cuda" if torch.cuda.is_available() else "cpu"
style = lutgrade.Look("teal-orange")


def examples(gains: Tensor) -> tuple[Tensor, Tensor]:
    """Pictures at these exposures, and what they should become, as [batch, 3, height, width]."""
    scenes = torch.rand(len(gains), 3, 32, 32, device=device)
    return scenes * gains.to(device).view(-1, 1, 1, 1), style(scenes, channel_axis=1)


class AdaptiveLut(nn.Module):
    def __init__(self, size: int = 9, bases: int = 3) -> None:
        super().__init__()
        self.identity = nn.Buffer(identity_table(size))
        self.bases = nn.Parameter(torch.zeros(bases, *self.identity.shape))
        self.hidden, self.weights = nn.Linear(3, 32), nn.Linear(16, bases)

    def tables(self, images: Tensor) -> Tensor:
        features = 4 * images.mean((2, 3)).log() + 4
        weights = self.weights(swiglu(*self.hidden(features).chunk(2, dim=1)))
        return self.identity + torch.tensordot(weights, self.bases, dims=1)

    def forward(self, images: Tensor) -> Tensor:
        pairs = zip(images.split(1), self.tables(images), strict=True)
        return torch.cat([trilinear(image, table) for image, table in pairs])


torch.manual_seed(0)
model = AdaptiveLut().to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
for step in range(301):
    before, after = examples(torch.empty(4).uniform_(0.5, 1))
    loss = nn.functional.mse_loss(model(before), after)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 100 == 0:
        print(f"step {step}: {-10 * loss.log10().item():.1f} dB")

dark, _ = examples(torch.tensor([0.6]))
path = sys.argv[1] if len(sys.argv) > 1 else "adaptive.cube"
lutgrade.Look(interpolation="trilinear").add_table(model.tables(dark)[0]).save(path, size=33)
