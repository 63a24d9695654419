"""A study or gallery as plain files for other tools: samples, manifest, embeddings and scores."""

from core.analysis.export.folder import ExportPlan, export

__all__ = ["ExportPlan", "export"]
