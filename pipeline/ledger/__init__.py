"""The ledger, which does each piece of paid work once, and the names that it keeps the results under."""
