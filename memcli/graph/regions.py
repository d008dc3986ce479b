"""Countries and their larger parts. "I live in Texas" need not contradict "I live in Austin"."""

from functools import cache

from memcli.graph.names import name_key

_REGIONS = """
Afghanistan, Albania, Algeria, America, Angola, Argentina, Armenia, Australia, Austria, Azerbaijan,
Bangladesh, Belarus, Belgium, Bolivia, Bosnia, Botswana, Brazil, Britain, Bulgaria, Cambodia, Cameroon,
Canada, Chile, China, Colombia, Costa Rica, Croatia, Cuba, Cyprus, Czechia, Czech Republic, Denmark,
Dominican Republic, Ecuador, Egypt, England, Estonia, Ethiopia, Finland, France, Georgia, Germany, Ghana,
Greece, Guatemala, Holland, Honduras, Hungary, Iceland, India, Indonesia, Iran, Iraq, Ireland, Israel, Italy,
Jamaica, Japan, Jordan, Kazakhstan, Kenya, Korea, Latvia, Lebanon, Lithuania, Malaysia, Mexico, Moldova,
Mongolia, Morocco, Myanmar, Namibia, Nepal, Netherlands, New Zealand, Nigeria, Northern Ireland, Norway,
Pakistan, Panama, Paraguay, Peru, Philippines, Poland, Portugal, Romania, Russia, Rwanda, Saudi Arabia,
Scotland, Senegal, Serbia, Slovakia, Slovenia, South Africa, South Korea, Spain, Sri Lanka, Sweden,
Switzerland, Syria, Taiwan, Tanzania, Thailand, Tunisia, Turkey, UAE, Uganda, UK, Ukraine, United Kingdom,
United States, Uruguay, US, USA, Uzbekistan, Venezuela, Vietnam, Wales, Zambia, Zimbabwe,
Africa, Asia, Europe, Scandinavia, Midwest, New England, Bay Area, Pacific Northwest,
Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Hawaii, Idaho,
Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota,
Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, North Carolina,
North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina, South Dakota, Tennessee,
Texas, Utah, Vermont, Virginia, West Virginia, Wisconsin, Wyoming,
Alberta, British Columbia, Manitoba, New Brunswick, Newfoundland, Nova Scotia, Ontario, Saskatchewan,
New South Wales, Queensland, South Australia, Tasmania, Western Australia
"""


def is_region(value: str) -> bool:
    return name_key(value) in _keys()


@cache
def _keys() -> frozenset[str]:
    return frozenset(map(name_key, _REGIONS.split(",")))
