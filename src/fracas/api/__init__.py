"""What `import fracas` offers: loading, fights and analysis."""
