"""Each power's borders and capital."""

BORDERS = {
    "AUSTRIA": ("BOH", "BUD", "GAL", "TRI", "TYR", "VIE"),
    "ENGLAND": ("CLY", "EDI", "LON", "LVP", "WAL", "YOR"),
    "FRANCE": ("BRE", "BUR", "GAS", "MAR", "PAR", "PIC"),
    "GERMANY": ("BER", "KIE", "MUN", "PRU", "RUH", "SIL"),
    "ITALY": ("APU", "NAP", "PIE", "ROM", "TUS", "VEN"),
    "RUSSIA": ("FIN", "LVN", "MOS", "SEV", "STP", "UKR", "WAR"),
    "TURKEY": ("ANK", "ARM", "CON", "SMY", "SYR"),
}

CAPITALS = {
    "AUSTRIA": "VIE",
    "ENGLAND": "LON",
    "FRANCE": "PAR",
    "GERMANY": "BER",
    "ITALY": "ROM",
    "RUSSIA": "STP",
    "TURKEY": "CON",
}
