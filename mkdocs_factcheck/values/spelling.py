"""The words and symbols with which values are written."""

# Characters that join a value into a longer word: Latin, Greek and Cyrillic letters, and digits.
# Chinese, Japanese and Korean put no spaces around values, so their letters are left out.
LETTER = r"(?-i:[\dA-Z_a-zµÀ-ÖØ-öø-ɏͰ-ԯ])"

_NARROW = str.maketrans("０１２３４５６７８９．％＄／−‑’￥￦", "0123456789.%$/--'¥₩")
_NARROW |= str.maketrans("\xa0\u2007\u2009\u202f\u3000", " " * 5)


def narrow(text: str) -> str:
    """Return the text with ASCII digits and signs. Every character keeps its offset."""
    return text if text.isascii() else text.translate(_NARROW)


MONTHS = [
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
]  # fmt: skip

ONES = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
NUMBER_WORDS = dict(zip(ONES + TENS, [*range(20), *range(20, 100, 10)], strict=True))

SCALES = {
    "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12,
    "k": 10**3, "m": 10**6, "b": 10**9, "bn": 10**9,
    "천": 10**3, "万": 10**4, "萬": 10**4, "만": 10**4, "億": 10**8, "亿": 10**8, "억": 10**8,
}  # fmt: skip

CURRENCIES = {
    "$": "$ usd us$ dollar dollars",
    "€": "€ eur euro euros",
    "£": "£ gbp",
    "¥": "¥ jpy cny yen yuan 円 元",
    "₩": "₩ krw 원",
    "₹": "₹ inr rupees",
    "chf": "chf",
    "cad": "cad",
    "aud": "aud",
    "cent": "¢ cent cents",
}
_MEASURES = {
    "%": "% percent pct",
    "byte": "b byte bytes",
    "bit": "bit bits",
    **{
        f"{prefix[0]}b": f"{prefix[0]}b {prefix[0]}bs {prefix}byte {prefix}bytes"
        for prefix in ("kilo", "mega", "giga", "tera", "peta")
    },
    **{f"{prefix}ib": f"{prefix}ib {prefix}i" for prefix in "kmgtp"},
    **{unit: unit for unit in ["kbps", "mbps", "gbps", "hz", "khz", "mhz", "ghz", "px", "°c", "°f"]},
    **{unit: unit for unit in ["mm", "cm", "km", "mg", "kg", "ml", "kw", "kwh"]},
    "ns": "ns nanosecond nanoseconds",
    "µs": "µs μs microsecond microseconds",
    "ms": "ms msec millisecond milliseconds",
    "second": "s sec secs second seconds 秒 초",
    "minute": "min mins minute minutes 分钟 分 분",
    "hour": "h hr hrs hour hours 小时 時間 시간",
    "day": "d day days 天 日 일",
    "week": "wk week weeks 周 週間 주",
    "month": "mo month months 个月 個月 ヶ月 か月 개월",
    "year": "yr yrs year years 年 년",
}


def _names_by_spelling(spellings_by_name: dict[str, str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for name, spellings in spellings_by_name.items():
        names |= dict.fromkeys(spellings.split(), name)
    return names


UNITS = _names_by_spelling(CURRENCIES | _MEASURES)
