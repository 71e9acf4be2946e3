"""Alerts: `outbox` stores each with the event that causes it, and `delivery` sends them on."""
