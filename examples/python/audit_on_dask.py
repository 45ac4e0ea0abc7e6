"""Audits logs on a two-worker Dask cluster, and writes the findings as Parquet.

Usage: python audit_on_dask.py POLICY 'logs/*.jsonl' findings.parquet
"""

import sys

from distributed import Client, LocalCluster

import callward.dask

if __name__ == "__main__":
    policy, logs, out = sys.argv[1:]
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster):
        callward.dask.audit(logs, callward.Policy(policy)).to_parquet(out)
    print(f"The findings are in {out}")
