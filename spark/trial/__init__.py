"""Tests and measurements of the Spark job. `spark/run` starts them."""
