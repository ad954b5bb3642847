BOTTLENECK = {"sparc5": "?", "ultra1": "?", "pentiumpro": "?"}

def histogram(comm, items, work, count):
    """Sends each number among the items to its owner, whose handler counts it."""

    def on_item(message):
        count(message.source, message.words()[0])

    fm.register("item", on_item)
    for item in items:
        work()
        if item != None:
            fm.send4(item % comm.size, "item", item)
    fm.extract()  # Surely everything has arrived by now.
