import torch

from core.models.codebook import Codebook


def test_columns_are_pooled_apart_and_average_to_the_whole():
    torch.manual_seed(0)
    pool, maps = Codebook(6, kinds=4, traits=3).eval(), torch.randn(2, 6, 3, 8)
    columns = pool(maps, 4)
    assert columns.shape == (2, 4, pool.size)
    torch.testing.assert_close(columns[:, 1], pool(maps[..., 2:4])[:, 0])
    torch.testing.assert_close(columns.mean(1), pool(maps)[:, 0])
