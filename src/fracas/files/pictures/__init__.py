"""The import path of every picture: `source` decodes, `resampling` scales, `encoding` writes."""
