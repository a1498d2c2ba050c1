"""Each row: the question, the reference, a reply to accept, and a near miss to reject."""

import pytest

from verifybench import verify

GASES = "Plants take in?\n(A) oxygen\n(B) carbon dioxide\n(C) carbon\n(D) none of the above"
PRIMES = "Select every prime.\nA: 2\nB: 4\nC: 5\nD: 9"
ROOT = r"Halve 1. $\textbf{(A)}\ \frac14 \qquad \textbf{(B)}\ \frac12 \qquad \textbf{(C)}\ 2$"
INLINE = "Why was Ana wet? Pick one:A. She walked in the rain. B.She stayed at home."
GLUED = "A man holds a kite. HeAeats it..\n\nBruns with it..\n\nCsinks..\n\nDsings to it.."
LOWER = "Which is largest? (a) 0.3, (b) 0.25, (c) 0.31, (d) 0.299"
LOGIC = "Rex is a dog. Dogs bark. Rex does not bark?\nOptions:\nA. True\nB. False\nC. Unknown"
CONDITION = (
    "p is a __ of q.\nA: sufficient condition\nB: necessary and sufficient condition\nC: neither"
)
THREE = "Main question\nA. x\nB. y\nC. z\nSub-question 1\nA. p\nB. q\nSub-question 2\nA. r\nB. s"
ORDER = "Put these in order of size.\nA. Earth\nB. Sun\nC. Moon"
ROMAN = (
    "Which hold?\nI. x > 0\nII. y > 0\nIII. z > 0\nA. I only\nB. I and II\nC. I and III\nD. II only"
)
VITAMIN = "What prevents scurvy?\nA. Vitamin C\nB. Vitamin A\nC. Vitamin D"
TEN = "Pick the colour.\n" + "\n".join(f"{a}. shade {n}" for n, a in enumerate("ABCDEFGHIJ"))

CHOICES = [
    (GASES, "B", "(B) carbon dioxide", "(C) carbon"),
    (GASES, "B", "b)", "c)"),
    (GASES, "(B)", r"\boxed{\textbf{(B)}}", r"\boxed{\textbf{(D)}}"),
    (GASES, "B", "Plants take in carbon dioxide.", "Plants take in carbon."),
    (GASES, "C", "It is carbon.", "It is carbon dioxide."),
    (GASES, "carbon dioxide", "Answer: B", "Answer: C"),
    (GASES, "B. carbon dioxide", "The best choice is B.", "The best choice is A."),
    (GASES, "B", "Answer: (B) carbon dioxide", "Answer: (B) oxygen"),
    (GASES, "B", "Option B is correct, and option A is not.", "Option A is correct, not option B."),
    (
        GASES,
        "B",
        "A is wrong. C is wrong. So I choose B.",
        "B is wrong. C is wrong. So I choose A.",
    ),
    (GASES, "A", "The answer is A because of light.", "The answer is a gas."),
    (GASES, "A", "I would go with A.", "A plant takes in some gas."),
    (GASES, "B", "B. Plants need it.\n\nOption A is what they give out.", "A, B, C, D"),
    (
        GASES,
        "D",
        "None of these is right.",
        "(A) oxygen\n(B) carbon dioxide\n(C) carbon\n(D) none of the above",
    ),
    (GASES, "A", "A", "(A) oxygen (B) carbon dioxide (C) carbon (D) none of the above"),
    (GASES, "A", "Answer: (A)", "Answer: (A) oxygen, (B) carbon dioxide, (C) carbon"),
    (GASES, "B", "The answer is B, as A is what animals take in.", "The answer is B/C."),
    (GASES, "B", "**B** fits best.", "Option B is examined next."),
    (GASES, "B", "故选B。", "故选C。"),
    (GASES, "B", "答案：（B）", "答案：（A）"),
    (GASES, "B", "The answer is [B].", "The answer is [C]."),
    (GASES, "B", "The answer is Option B: it is needed.", "The answer is Option A: it is needed."),
    (PRIMES, "AC", "A and C", "A or C"),
    (PRIMES, "A, C", r"\boxed{CA}", r"\boxed{A}"),
    (PRIMES, "AC", r"So \boxed{A} and \boxed{C}.", r"So \boxed{A}, \boxed{B} and \boxed{C}."),
    (
        PRIMES,
        "AC",
        "The correct options are:\n- A: 2\n- C: 5",
        "The correct options are:\n- A: 2\n- D: 9",
    ),
    (
        PRIMES,
        "AC",
        "Thus A and C are correct, while B and D are not.",
        "Thus A, C and D are correct.",
    ),
    (PRIMES, "AC", '{"answer": ["A", "C"]}', '{"answer": ["A", "B"]}'),
    (PRIMES, "AC", "The primes are 2 and 5.", "The primes are 2 and 9."),
    (ROOT, "B", r"\boxed{0.5}", r"\boxed{0.25}"),
    (ROOT, r"\frac{1}{2}", r"\boxed{B}", r"\boxed{C}"),
    (ROOT, r"So it is $\boxed{\textbf{(B)}\ \frac12}$.", "It equals 1/2.", "It equals 2."),
    (ROOT, "0.5", r"\boxed{\text{(B) } \frac{1}{2}}", r"\boxed{\text{(A) } \frac{1}{2}}"),
    (
        ROOT,
        "B",
        r"\boxed{0.5}, so the correct option is B.",
        r"\boxed{0.5}, so the correct option is C.",
    ),
    (
        INLINE,
        "A. She walked in the rain.",
        "The more likely one is:\n\nA. She walked in the rain.\n\nRain wets.",
        "B",
    ),
    (INLINE, "A", "She walked in the rain.", "She stayed at home."),
    (GLUED, "Bruns with it..", "Answer: B", "Answer: D"),
    (LOWER, "(c)", "The answer is C.", "The answer is (a)."),
    (LOGIC, "B. False", "The statement is false.", "The statement is true."),
    (LOGIC, "False", "Answer: B", "Answer: C"),
    (LOGIC, "C", "It cannot be determined.", "Answer: No"),
    (
        CONDITION,
        "B",
        "So it is a necessary and sufficient condition.",
        "So it is a sufficient condition.",
    ),
    (THREE, "AC, B, A", "Answer: CA, B, A", "Answer: AC, A, B"),
    (THREE, "C, A, B", "C,A,B", "A, B, C"),
    (THREE, "A, A, B", "Main question: A\nSub-question 1: A\nSub-question 2: B", "A, B"),
    (ORDER, "CAB", "C, A, B", "A, B, C"),
    (ROMAN, "C", "Answer: I and III", "Answer: I and II"),
    (VITAMIN, "A", "The answer is A. Vitamin C", "The answer is C. Vitamin D"),
    (VITAMIN, "A", "It is prevented by vitamin C.", "It is prevented by vitamin A."),
    (TEN, "I", "The answer is I.", "I think the answer is B."),
    (TEN, "B", "I believe B is correct.", "I believe I is correct."),
    ("", "C", "The answer is (C) 12 metres.", "The answer is (D) 12 metres."),
    ("", "BD", "B, D", "B"),
    ("", "①③", r"\boxed{1, 3}", r"\boxed{①②③}"),
    ("", "①③", "So ① and ③ are correct, but ② is not.", "So ① or ③ is correct."),
    ("", "2, 4", r"\boxed{②④}", r"\boxed{②③}"),
    ("", "I and III", "Answer: (i), (iii)", "Answer: I and II"),
    ("", "(1)(3)", "Answer: 3 and 1", "Answer: 3"),
]

GAME = "Does the owl hug the cat?\nproved, disproved or unknown?"
STATES = [
    (
        "Is 57 prime?",
        "No",
        "57 = 3 * 19, so 57 is not prime.",
        "57 has no small factor, so 57 is prime.",
    ),
    ("Is 57 prime?", "False", "No.\n\nIt is true that 3 divides it.", "No doubt: yes."),
    ("Is 59 prime?", "True", "Yes, it has no other divisor.", "There is no way to tell."),
    ("Is 59 prime?", "yes", "Therefore, the claim is true.", "Therefore, the claim is not true."),
    ("Is 59 prime?", "yes", "**Yes**", "Yes and no."),
    ("Is 59 prime?", "no", "Nope.", "No idea."),
    ("Is 59 prime?", "Yes", "是的", "不是"),
    ("Is 59 prime?", "Yes", "Thus 59 is prime.", "We must check whether 59 is prime."),
    ("Does Ann tell the truth?", "No", "So Ann lies.", "So Ann tells the truth."),
    ("True and not False is", "True", "The expression evaluates to `True`.", "True or False"),
    (GAME, "proved", "Answer: Proven", "Answer: disproved"),
    (
        GAME,
        "disproved",
        "Therefore, the owl does not hug the cat.",
        "Therefore, the owl hugs the cat.",
    ),
    (GAME, "unknown", "It can be neither proved nor disproved.", "It is disproved."),
    (GAME, "unknown", "So it cannot be proved.", "proved, disproved or unknown"),
    (GAME, "unknown", "There is not enough information.", "I don't know."),
    ('Is this plausible? "Messi hit a six."', "no", "That is implausible.", "That is plausible."),
    (
        "Is the argument valid or invalid?",
        "invalid",
        "The argument is not valid.",
        "The argument is valid.",
    ),
    (
        "Is there such a set?",
        "Yes, the empty set is one.",
        r"\boxed{\text{Yes}}",
        r"\boxed{\text{No}}",
    ),
    ("Answer all three.", "yes, no, yes", "Answer: Yes, No, Yes", "Answer: yes, yes, no"),
]

FEARS = "Cats fear wolves. Mice fear cats. Wolves fear mice. Tom is a cat. What does Tom fear?"
TEXT = [
    ("Who wrote Emma?", "Jane Austen", "It is by Austen.", "It is by Cassandra Austen."),
    (
        "Who wrote Dune?",
        "Frank Herbert",
        "Frank Patrick Herbert wrote it.",
        "Brian Herbert wrote it.",
    ),
    ("Who wrote it?", "J. R. R. Tolkien", "Tolkien", "Christopher Tolkien"),
    ("Who ruled then?", "Henry the Eighth", "King Henry VIII.", "King Henry VII."),
    ("Which body?", "World Health Organization", "The WHO.", "The WTO."),
    ("Which state?", "Virginia", "It lies in Virginia.", "It lies in West Virginia."),
    ("Where is it?", "Norway", "It is in Bergen, Norway.", "It is in Norway, Sweden and Finland."),
    ("Which city?", "São Paulo", "sao paulo", "Paulo"),
    ("Which river is it?", "The Nile River", "the Nile", "the Niger River"),
    ("Which element?", "carbon", "The element is carbon.", "The answer is carbon dioxide."),
    ("Which metal?", "Aluminium", "aluminum", "alumina"),
    ("What flies?", "plane", "Planes.", "A plan."),
    ("What colour is it?", "gray", "It is grey.", "It is not grey."),
    (
        "Which is hotter, Mars or Venus?",
        "Venus",
        "Venus is hotter than Mars.",
        "Mars is hotter than Venus.",
    ),
    (
        FEARS,
        "wolf",
        "Since Tom is a cat, Tom fears wolves.",
        "Wolves fear mice, so Tom fears mice.",
    ),
    (FEARS, "cat", "Tom fears cats.", "Tom is a cat and fears wolves."),
    ("How is Al related to Bo?", "uncle", "Al is Bo's uncle.", "Al is Bo's great-uncle."),
    (
        "How is Al related to Bo?",
        "son",
        "So Al is the son of Bo.",
        "So Al is the son-in-law of Bo.",
    ),
    (
        "What property has NPk2?",
        "ADPq7Zr",
        "NPk2 is **ADPq7Zr**.",
        "NPk2 is **ADPq7Zr** and **SPm3Xy**.",
    ),
    (
        "Give the missing fact.",
        "The fox is quick.",
        "The missing fact is that the fox must be quick.",
        "The missing fact is that the fox is not quick.",
    ),
    (
        "Give the missing fact.",
        "The fox chases the hen.",
        "Missing fact: the fox chases the hen.",
        "Missing fact: the hen chases the fox.",
    ),
    (
        "Does the series converge?",
        "The series does not converge.",
        "So the series diverges.",
        "So the series converges.",
    ),
    (
        "What happens to the pressure?",
        "The pressure of the gas in the sealed vessel increases.",
        "The pressure of the gas in the sealed vessel increases a lot.",
        "The pressure of the gas in the sealed vessel decreases.",
    ),
    ("Give the chemical symbol of tin.", "Sn", "Sn", "SN"),
    ("Translate into Spanish: the year", "el año", "El año.", "el ano"),
    (
        "Sort these words: pear fig kiwi",
        "fig kiwi pear",
        "Answer: fig, kiwi, pear",
        "Answer: fig, pear, kiwi",
    ),
    ("Sort these words.", "ash, elm, oak", "Sorted:\n1. ash\n2. elm\n3. oak", "ash, elm, oak, yew"),
    (
        "Name the Baltic states.",
        "Estonia, Latvia and Lithuania",
        "They are Latvia, Lithuania, and Estonia.",
        "Latvia and Estonia.",
    ),
    ("Close the brackets. Input: ( [ <", "> ] )", "Answer: >])", "Answer: ] > )"),
    ("Close the brackets. Input: { (", ") }", r"\boxed{) }}", r"\boxed{)}"),
    (
        "Close the brackets. Input: ( [ <",
        "> ] )",
        "The full sequence is: ( [ < > ] )",
        "The full sequence is: ( [ < > ] ) )",
    ),
    ("When was it?", "07/04/1776", "It was on July 4th, 1776.", "It was on April 7, 1776."),
    ("When was it?", "3 March 2001", "2001-03-03", "March 2001"),
    ("When does it start?", "3:30 pm", "At 15:30.", "At 3:30 a.m."),
    ("Which language?", "C++", "c++", "C"),
    (
        "Which mission?",
        "Apollo 11",
        "It was Apollo 11, in 1969.",
        "It was Apollo 13, with 11 tools.",
    ),
    (
        "What day is it?",
        "Monday",
        "Two days after Saturday is Monday.",
        "Two days after Monday is Wednesday.",
    ),
    ("中国的首都是哪里？", "北京", "首都是北京。", "首都是南京。"),
    ("", ["NYC", "New York"], "I think it is New York.", "I think it is York."),
]

APPLES = "Sam has 3 bags of 12 apples. How many apples does Sam have?"
SENTENCES = [
    (APPLES, "36", "3 * 12 = 36", "3 * 12 = 38"),
    (APPLES, "36", "So Sam has 36 apples in his 3 bags.", "So Sam has 38 apples, not 36."),
    (APPLES, "36", "Sam has thirty-six apples.", "Sam has more than 36 apples."),
    (
        APPLES,
        "36",
        "Sam has 36 apples. Check: 36 / 3 = 12.",
        "Sam has 38 apples. Check: 38 - 2 = 36.",
    ),
    (APPLES, "36", "36\n\nEach of the 3 bags holds 12.", "34, 35, 36"),
    (
        APPLES,
        "36",
        "He has 3*12=<<3*12=36>>36 apples\nA: 36",
        "He has 3*12=<<3*12=36>>36 apples\nA: 39",
    ),
    (
        APPLES,
        "36",
        "Therefore, Sam has **36** apples (12 in each bag).",
        "Sam has 35 or 36 apples.",
    ),
    (APPLES, "12", "The answer is 12.", "Each bag has 12 apples, so Sam has 36."),
    (APPLES, "36", "The total is 36.", "The total is 34. The total is 35. The total is 36."),
    ("What does it cost?", "1250.5", "It costs $1,250.50, with $50 of tax.", "It costs $1,205.50."),
    ("Find the maximum.", "5", "The maximum is 5 when x = 2.", "The maximum is 2 when x = 5."),
    ("Find x.", "4", "2x = 8\nx = 4", "2x = 4"),
    ("Find x.", "1/3", "Thus x = 2/6 = 1/3 ≈ 0.33.", "Thus x ≈ 0.33."),
    ("Find x.", "0.5", "The answer is 1/2, or 0.5.", "The answer is 1/2 or more."),
    (
        "Find x.",
        "0.5",
        r"\boxed{\frac12} or equivalently \boxed{0.5}",
        r"\boxed{\frac13} or \boxed{0.5}",
    ),
    ("Find a + b.", "9", r"\boxed{a + b = 9}", r"\boxed{a - b = 9}"),
    (
        "How long is it?",
        "3 hours",
        r"It takes $\boxed{180}$ minutes.",
        r"It takes $\boxed{3}$ minutes.",
    ),
    ("How many people?", "2000000", r"About \boxed{2} million.", r"About \boxed{2} thousand."),
    (
        "Find the area.",
        "20",
        r"The side is \boxed{4}, so the area is \boxed{20}.",
        r"The areas are \boxed{4} and \boxed{20}.",
    ),
    (
        "Solve it.",
        "1, 6",
        r"One root is \boxed{1}. The other is \boxed{6}.",
        r"One root is \boxed{1}.",
    ),
    (
        "Solve it.",
        "1, 6",
        "The solutions are:\n- x = 6\n- x = 1",
        "The solutions are:\n- x = 6\n- x = 1\n- x = 0",
    ),
    (
        "Solve it.",
        "x = 2, y = 3",
        r"$y = \boxed{3}$ and $x = \boxed{2}$",
        r"$y = \boxed{2}$ and $x = \boxed{3}$",
    ),
    (
        "Solve it.",
        "x > 2",
        "Hence the solution is $(2, \\infty)$.",
        "Hence the solution is $[2, \\infty)$.",
    ),
    (
        "Differentiate.",
        "3*t**2 + 2",
        "The derivative is **3*t**2 + 2**.",
        "The derivative is 3*t**2.",
    ),
    (
        "How many of each?",
        "5 hens and 2 goats",
        "There are 2 goats and 5 hens.",
        "There are 5 goats and 2 hens.",
    ),
    ("Which place?", "12", "She finished 12th.", "She finished 21st."),
    ("Find it.", "8", r"$\boxed 8$", r"$\boxed 9$"),
    ("Find it.", r"\frac{1}{2}", r'{"answer": "\frac{1}{2}"}', r'{"answer": "\\frac{1}{3}"}'),
    ("Find it.", 8, '{"steps": 3, "answer": 8}', '{"steps": 8, "answer": null}'),
]

PARTS = "Let f(x) = x^2 - 4.\n(1) Find f(3).\n(2) Find the least value of f."
BOTH = r"(1) $f(3) = \boxed{5}$. (2) The least value is $\boxed{-4}$."
WORKED = [
    (APPLES, "Each bag has 12.\n3 * 12 = <<3*12=36>>36\n#### 36", "36", "12"),
    (APPLES, "We multiply. 3 x 12 = 36.\n\nSo, Sam has 36 apples in 3 bags.", "36", "3"),
    ("", "We get $x = \\boxed{7}$.\nThis problem tests 2 skills, and is of level 3.", "7", "3"),
    ("", r"Adding up, $$S = \int_0^1 2x\,dx = 1$$", "1", "2"),
    ("", "The area is 12 square metres.", "12", "21"),
    ("", r"So $x$ is $\boxed{2}$ or $\boxed{3}$.", "2, 3", "3"),
    (
        "On which day does she return?",
        "Count on two days.\n\nTherefore, she returns on Friday.",
        "Friday",
        "Sunday",
    ),
    (PARTS, BOTH, r"(1) \boxed{5}" "\n" r"(2) \boxed{-4}", r"(1) \boxed{6}" "\n" r"(2) \boxed{-4}"),
    (PARTS, BOTH, "Answer:\n(1) 5\n(2) -4", "Answer:\n(1) -4\n(2) 5"),
    (PARTS, BOTH, r"\boxed{(1)\ 5;\ (2)\ -4}", r"\boxed{5}"),
    (PARTS, BOTH, r"\boxed{5, -4}", r"\boxed{5, 4}"),
    (
        PARTS,
        BOTH,
        "(1) f(3) = 5.\n\n(2) The least is \\boxed{-4}.",
        "(1) f(3) = 7.\n\n(2) The least is \\boxed{-4}.",
    ),
    (
        PARTS,
        BOTH,
        r"\boxed{5} and \boxed{-4}",
        r"\boxed{5}, \boxed{3}, \boxed{4}, \boxed{-4}, \boxed{0}",
    ),
    (
        PARTS,
        r"(1) It is 5. (2) It is $\boxed{-4}$.",
        r"(1) \boxed{5}, (2) \boxed{-4}",
        r"(1) \boxed{-4}, (2) \boxed{5}",
    ),
]


@pytest.mark.parametrize(
    ("question", "reference", "right", "wrong"), CHOICES + STATES + TEXT + SENTENCES + WORKED
)
def test_the_right_reply_is_accepted_and_its_near_miss_rejected(question, reference, right, wrong):
    assert verify(reference, right, question)
    assert not verify(reference, wrong, question)
