"""Reading orders as people type them.

bytes -text-> lines -words-> words -forms-> what was said -reader-> the one legal order -submission-> a receipt
"""
