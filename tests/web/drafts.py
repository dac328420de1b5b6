"""An HTTP client for a draft encounter, which sends the same requests as the page."""


class DraftClient:
    def __init__(self, gm, kind="blank", name="dodge-parry"):
        self.gm = gm
        self.state = self.read_response(gm.post("drafts", kind=kind, name=name))

    @staticmethod
    def read_response(response):
        assert response.status_code == 200, response.text
        return response.json()

    def post_route(self, route, **body):
        version = {"id": self.state["id"], "revision": self.state["revision"]}
        return self.gm.post(f"draft/{route}", **version, **body)

    def apply_route(self, route, **body):
        self.state = self.read_response(self.post_route(route, **body))
        return self.state

    def apply_edit(self, do, **fields):
        return self.apply_route("edit", edits=[{"do": do, **fields}])

    def capture_refusal(self, do, **fields):
        response = self.post_route("edit", edits=[{"do": do, **fields}])
        assert response.status_code == 400, response.text
        assert (
            self.gm.get("draft", id=self.state["id"]).json()["revision"] == self.state["revision"]
        )
        return response.json()["error"]

    def add_creature(self, like, side, **fields):
        return self.apply_edit("add", entry={"like": like, "side": side}, **fields)

    def upload_file(self, name, data):
        return self.gm.http.post("api/draft/upload", params={"name": name}, content=data)

    def start_fight(self):
        return self.read_response(self.post_route("start"))["state"]

    def get_field_values(self, field):
        return {creature["id"]: creature[field] for creature in self.state["creatures"]}
