"""The language itself, without MPI."""
print(1.0, 0.1 + 0.2, 1e16, 1e15, 123456789.0, 1e-4, 1e-5, -0.0, float("inf"), float("nan"), 2.5e300, 10 / 4, 7 // 2, -7 % 3, 7.5 % 2)
print(["a", "it's", 'say "x"', "tab\t\n", "é", b"\x00ab\xff"], ("one",), (), {"k": [1.0, None, True]}, set([3, 1, 2]), set())
print(str(1.0), repr("x"), str([1e6, "y"]), range(3), range(1, 9, 2))
print("a", "b", sep="-", end="")
print(" c", flush=True)
print()
print(sum([1, 2, 3]), sum([0.5, 1], 10), sum([[1], [2]], []), sum([True, False, True]), sum(range(100)), sum([]))
print(round(2.5), round(3.5), round(-0.5), round(2.675, 2), round(1234, -2), round(1250.0, -2), round(7), round(0.125, 2))
print(pow(2, 10), pow(2, 100), pow(2, -1), pow(2.0, 3), pow(4, 0.5), pow(3, 200, 7), pow(3, -1, 7), pow(-2, -1, 3), pow(complex(0, 1), 2), pow(0, 0))
print(divmod(7, 2), divmod(-7, 2), divmod(7.5, 2), abs(-3), abs(-2.5), abs(complex(3, 4)), bin(5), hex(255), oct(8), bin(-2))
print(min([], default=7), max([1, 5], default=0), max(3, 9), min("hello"), max([1, -4], key=abs), sorted("bca"), list("ab"))
print(list(enumerate("ab", start=1)), list(zip([1, 2], "xy")), list(map(str, [1, 2.0])), list(filter(None, [0, 1, ""])), list(map(pow, [2, 3], [3, 2])))
print(isinstance(1, int), isinstance(1.0, (int, float)), isinstance("s", str), isinstance([], dict), isinstance(True, int))
print("%d %5d %-5d| %05d %+d %x %X %#x %o %c %%" % (1, 2, 3, -4, 5, 255, 255, 255, 8, 65))
print("%.2f %8.3f %-8.1f| %e %.2E %g %g %g %.3g %f" % (3.14159, 2, 0.25, 12345.678, 0.00012, 100000, 1000000, 0.00001, 1234.5, 1))
print("%s %r %5s %-5s| %.2s %s %d" % (1.0, "x", "ab", "ab", "abcdef", [1.0, "z"], 3.9), "%s" % [1, 2], "%(a)d %(b)s" % {"a": 1, "b": "c"}, "%*d" % (4, 7))
layout = "%.1f ms"
print(layout % 2.25, "%.3d" % 5, "no fields" % ())
print("{} {} {{}}".format(1.0, "s"), "{1} {0}".format("a", "b"), "{x:.2f} {x!r:>6}".format(x=2.5), "{0[1]} {0[0]}".format([4, 5]))
print("{:>6} {:<6}| {:^7}| {:*^7} {:06.2f} {:+d} {:,} {:,.2f} {:08b} {:#x} {:.1%}".format("a", "b", "c", "d", -3.14159, 5, 1234567, 9876.543, 5, 255, 0.256))
print("{:.3} {:.3} {:.3} {:g} {:10.3e} {:{}.{}f} {:5} {:5} {:.2f}".format(2.0, 100.0, 0.000012345, 1e6, 12345.6789, 2.5, 7, 3, 42, 1.5, complex(1, -2)))
print(format(3.14159, ".3f"), format(12), "7".zfill(3), "-7".zfill(4), "a".ljust(3, ".") + "b".rjust(3) + "c".center(5, "*"))
print((5).bit_length(), (0).bit_length(), (2.0).is_integer(), (3).real, (2.5).imag, (1, 2, 1).count(1), (1, 2).index(2), "banana".count("a"), "abc".index("c"))
z = complex(1, 2)
print(z, complex(0, 1), -z, z * z, z / 2, 1 - z, z.real, z.imag, z.conjugate(), z == complex(1, 2), complex(1.5), [complex(0, -1)])
print("%.6f %.6f" % (cmath.exp(complex(0, 1)).real, cmath.phase(z)), cmath.sqrt(-4), cmath.isclose(cmath.rect(1, cmath.pi), -1))
print(math.sqrt(16), math.floor(2.7), math.ceil(2.1), math.log2(1024), math.log10(1000), math.log(8, 2), math.pi, math.gcd(12, 18), math.lcm(4, 6))
print(math.factorial(20), math.comb(10, 3), math.isqrt(17), math.prod([2, 3]), math.fsum([0.1] * 10), math.isclose(1, 1 + 1e-12), math.isnan(math.nan), math.trunc(-2.5))

items = [3, 1, 2]
alias = items
items += [5]
items += (6, 7)
items.sort(reverse=True)
copy = items.copy()
items.reverse()
items[1:3] = [0]
items[::2] = "abc"
items[len(items):] = range(2)
items *= 2
print(alias, copy, copy.count(3), copy.index(2))
table = {"n": 1, "rows": [[0, 0], [0, 0]]}
other = table.copy()
table["n"] += 1
table["rows"][1][0] -= 4
table |= {"m": 2}
print(table, other)

calls = []
def position():
    calls.append(1)
    return 0
copy[position()] *= 10
print(copy, len(calls), [c for c in "hey"], {k: v for k, v in zip("ab", [1, 2])})

for i in range(3):
    if i > 0:
        print(previous)
    previous = i
max = max(copy)
text = "%d"
text %= max
text += "!"
text *= 2

def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

if __name__ == "__main__":
    print(text, fibonacci(15))
print(type(1) == int, type("a") != str, float == type(1), pow(lab.arange(4), 2), pow(lab.arange(3) * 4.0, 0.5))
print("-".join("abc"), "a b".split(), "a,b".rsplit(",", 1), "aaa".replace("a", "bc", 2), "a\nb".splitlines())
