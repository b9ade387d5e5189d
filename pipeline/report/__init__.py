"""The report: assembled from checked statements, cited, worded and rendered."""
