import pytest

from memcli.importers.secrets import MASK, mask_secrets

# Put together here, so that no scanner takes this file for a leak.
BODY = "Zq3xT9bLm2Vw8KdR5nYc7HsJ4pFg6AeU1iOo0XyB"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        *(
            ("use {} now", prefix + BODY)
            for prefix in ("sk-", "sk-ant-api03-", "ghp_", "hf_", "xoxb-12-", "AIza")
        ),
        ("id {}.", "AKIA" + BODY[:16].upper()),
        ("{}", f"eyJ{BODY}.eyJ{BODY}.{BODY}"),
        ("key:\n{}\nthanks", f"{BEGIN}\n{BODY}\nab==\n{END}"),
        ("{}\n\nIs it cut off?", f"{BEGIN}\n{BODY}\n{BODY}"),
        ("postgres://app:{}@db/main", "hunter2"),
        ("Authorization: Bearer {}", BODY),
        ("aws_secret_access_key = {}", f"{BODY[:20]}/{BODY[21:]}"),
        ('{{"apiKey": "{}"}}', BODY),
        ("OPENAI_API_KEY={}", f"sk-proj-{BODY}"),
        ("DB_PASSWORD={}", "c0rrect-horse"),
        ("My password is {}.", "sunflower"),
        ("The wifi password is {} and the door is open.", "Bluebell"),
        ("The password for the router is {}, I think.", "hunter2"),
        ('I changed my passphrase to "{}" today', "correct horse battery staple"),
        ("My bank PIN is {}.", "4821"),
        ("Passcode: {}\nSee you there", "839201"),
    ],
)
def test_credentials_are_masked_once(around, secret):
    masked = around.format(MASK)
    assert mask_secrets(around.format(secret)) == (masked, 1)
    assert mask_secrets(masked) == (masked, 0)


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
        "a task-oriented-dialogue-system and sk-learn-is-a-library-for-python",
        "api_key = os.environ['OPENAI_API_KEY']; token = settings.oauth2_access_token",
        "password: required. The secret is patience. My password is forgotten.",
        "API_KEY=your_api_key_goes_here_123 postgres://user:password@host max_token: 1000000000",
        "http://localhost:8080/@ada and the Bearer responsibilities-of-office",
        "My password is incorrect. Her password is too short, and my password was stored in the keychain.",
        "I can't get my password to work. The password is 12 characters long. A good password is essential.",
        "def login(password: str, pin: int): pass\npassword: string;\npassword: req.body.password,",
        "Set the PIN to 1024, as my pin is bent. My password isn't working. My password was hacked!",
        f"It starts with {BEGIN} and then what?",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_secrets(text) == (text, 0)


def test_titles_are_masked_and_counted_unless_secrets_are_kept(read):
    chat = {"title": f"ghp_{BODY}", "messages": [{"role": "user", "content": f"Try ghp_{BODY}"}]}
    (found,) = read(chat).found
    assert (found.conversation.title, found.conversation.turns[0].text, found.masked) == (
        MASK,
        f"Try {MASK}",
        2,
    )
    assert read(chat, keep_secrets=True).said == [("user", f"Try ghp_{BODY}")]


def test_a_title_cut_from_the_opening_words_leaks_nothing(read):
    assert BODY[:6] not in read([{"role": "user", "content": f"{'x' * 45}=ghp_{BODY}"}]).only.title
