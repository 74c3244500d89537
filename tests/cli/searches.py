"""knn and count, against a brute force on the six points' x and y."""

import math
import struct
import unittest

from program import SIX_POINTS, ProgramTest

POINTS = [point[:2] for point in SIX_POINTS]
KNN = "knn six.csv --columns x,y -k 1"
COUNT = "count six.csv --columns x,y"


def chebyshev(a, b):
    return max(abs(p - q) for p, q in zip(a, b, strict=True))


def euclidean(a, b):
    return math.sqrt(sum((p - q) ** 2 for p, q in zip(a, b, strict=True)))


def nearest(points, k, distance=chebyshev):
    """Each point's k distances, then its k rows."""
    result = []
    for i, point in enumerate(points):
        found = sorted((distance(point, other), j) for j, other in enumerate(points) if j != i)
        result.append([d for d, _ in found[:k]] + [j for _, j in found[:k]])
    return result


class Searches(ProgramTest):
    def test_distances_and_indices(self):
        expected = nearest(POINTS, 4)
        self.assertEqual(self.table("knn six.csv -x0-1 -k4"), [row[:4] for row in expected])
        self.assertEqual(self.table("knn six.csv -x0-1 -k4 --indices"), expected)
        self.assertEqual(self.column("knn six.csv -x0-1 -k4 --kth"), [row[3] for row in expected])
        report = self.json("knn six.csv -x0-1 -k4 --indices")
        self.assertEqual(report["distances"], [row[:4] for row in expected])
        self.assertEqual(report["indices"], [row[4:] for row in expected])

    def test_euclidean_distances_read_back_exactly(self):
        found = self.table(f"{KNN} --indices --metric=euclidean")
        self.assertEqual(found, nearest(POINTS, 1, euclidean))

    def test_manhattan_distances_a_box_and_a_bound(self):
        def manhattan(a, b):
            return sum(abs(p - q) for p, q in zip(a, b, strict=True))

        def in_box(a, b):
            return max(abs(a[0] - b[0]), min(abs(a[1] - b[1]), 20.5 - abs(a[1] - b[1])))

        found = self.table(f"{KNN} --indices --metric manhattan")
        self.assertEqual(found, nearest(POINTS, 1, manhattan))
        self.assertEqual(self.table(f"{KNN} --indices --box 0,20.5"), nearest(POINTS, 1, in_box))
        self.assert_fails(f"{KNN} --box 1,-1", "not negative", status=2)
        line = "0\n1\n3\n"
        bounded = "knn - -k 4 --indices --upper-bound 2"
        for flag, rows in [("", [1, 0, -1]), ("--inclusive", [1, 0, 1])]:
            found = self.table(f"{bounded} {flag}", stdin=line)
            self.assertEqual([row[4] for row in found], rows)
            self.assertEqual([row[3] for row in found], [math.inf] * 3)

    def test_window_trials_and_chunks(self):
        self.assertEqual(self.column(f"{KNN} --theiler 1"), [3, 6, 3, 6, 9, 13])
        self.assertEqual(self.column(f"{KNN} --theiler 1 --trials 4,2"), [3, 6, 3, 5, 5, 13])
        for chunks, border in [("2", 3), ("4,2", 4)]:
            expected = nearest(POINTS[:border], 1) + nearest(POINTS[border:], 1)
            self.assertEqual(self.table(f"{KNN} --indices --chunks {chunks}"), expected)

    def test_queries_whose_header_is_in_another_order(self):
        self.save("p.csv", [(0, 10), (10, 0)], header="x,y")
        self.save("q.csv", [(10, 0)], header="y,x")
        command = "knn p.csv -k 1 --queries q.csv --indices"
        self.assert_fails(command, 'q.csv has the column "x" in another place than p.csv')
        self.assertEqual(self.table(f"{command} --columns x,y"), [[0, 0]])
        self.save("q.csv", [(10, 0)], header="a,b")
        self.assertEqual(self.table(command), [[0, 1]])

    def test_queries(self):
        self.save("q.csv", [(0, 0), (10, 19), (9, 7)], header="y,x")
        self.assertEqual(self.table(f"{KNN} --indices --queries q.csv"), [[0, 0], [1, 5], [0, 3]])
        divided = f"{KNN} --queries q.csv --query-chunks 2,1"
        self.assertEqual(self.column(f"{divided} --chunks 2"), [0, 16, 0])
        self.assert_fails(divided, "the queries have 2 chunks")
        self.assertEqual(self.column(f"{COUNT} --queries q.csv --radius 4"), [2, 1, 1])

    def test_counts_at_the_boundary(self):
        line = "0 0\n1 0\n2 0\n3 0\n"
        self.assertEqual(self.column("count - --radius 1", stdin=line), [0, 0, 0, 0])
        self.assertEqual(self.column("count - --radius 1 --inclusive", stdin=line), [1, 2, 2, 1])

    def test_neighbours_are_listed_a_pair_a_line(self):
        pairs = [
            [i, j, chebyshev(a, b)]
            for i, a in enumerate(POINTS)
            for j, b in enumerate(POINTS)
            if i != j and chebyshev(a, b) < 5
        ]
        listing = "neighbours six.csv -x x,y --radius 5"
        self.assertEqual(self.table(f"{listing} --distances"), pairs)
        once = [pair[:2] for pair in pairs if pair[0] < pair[1]]
        self.assertEqual(self.table(f"{listing} --each-pair-once"), once)
        offsets = [sum(pair[0] < query for pair in pairs) for query in range(7)]
        self.assertEqual(self.json(listing)["offsets"], offsets)
        self.assertEqual(self.call("neighbours six.csv --radius 0 -o -")[0], "query,index\n")

    def test_radii_from_a_search(self):
        for name in ["r.csv", "r.npy"]:
            self.call(f"{KNN} --kth -o {name}")
            self.assertEqual(self.json(f"{COUNT} --radius-file {name}")["counts"], [0] * 6)
            self.assertEqual(self.column(f"{COUNT} --radius-file {name} --inclusive"), [1] * 6)
        self.assert_fails(f"{COUNT} --radius-file six.csv", "3 columns")
        self.assert_fails(f"{COUNT} --radius-file -", "1 or 6 rows", stdin="1\n2\n")

    def test_npy_with_three_axes_is_chunks_and_float32_stays(self):
        header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, 2)}\n"
        values = struct.pack("<12f", *(value for point in POINTS for value in point))
        start = b"\x93NUMPY\1\0" + struct.pack("<H", len(header))
        (self.folder / "p.npy").write_bytes(start + header + values)
        report = self.json("knn p.npy -k 1")
        self.assertEqual(report["distances"], self.table(f"{KNN} --chunks 2"))
        self.assertEqual(report["precision"], "float32")
        self.assertEqual(self.json("knn p.npy -k 1 --precision float64")["precision"], "float64")
        self.assert_fails("knn p.npy -k 1 --chunks 3", "leave out --chunks")

    def test_method_and_validation_are_reported(self):
        for method in ["reference", "tree"]:
            _, err = self.call(f"{KNN} --method {method} --validate")
            self.assertIn(f"method {method}", err)
            self.assertIn("validated: 6 queries", err)
        self.assertEqual(self.call(KNN)[1], "")

    def test_memory_limit_makes_batches(self):
        self.save("many.csv", SIX_POINTS * 5000)
        out, err = self.call("knn many.csv -x x,y -k 1 --chunks 5000 --memory-limit 256K -v")
        self.assertEqual(out, self.call(KNN)[0] * 5000)
        self.assertRegex(err, r"in \d+ batches")


if __name__ == "__main__":
    unittest.main()
