# Fast Messages: each rank asks its neighbour for a square. Handlers run only inside fm.extract.
#   lab tui examples/fm.star -n 4 --machine pentiumpro
rank, size = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size
served, answers = [], []

def ask(message):
    number = message.words()[0]
    fm.send4(message.source, answer, number * number)
    served.append(number)

def answer(message):
    answers.append(message.words()[0])

fm.handler(ask)
fm.handler(answer)

fm.send4((rank + 1) % size, ask, rank + 2)
# Stay until the other neighbour has been served too: nobody else will run its handler.
while not (answers and served):
    fm.wait()
    fm.extract()
print(rank + 2, "squared is", answers[0])
