"""Lakescript as a Jupyter client sees it."""

from jupyter_client.manager import start_new_kernel


class Lakescript:
    def __init__(self):
        self.manager, self.client = start_new_kernel(kernel_name="lakescript")

    def run(self, sql, **options):
        reply = self.client.execute_interactive(sql, output_hook=lambda _: None, timeout=600, **options)["content"]
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return reply

    def number(self, query):
        return self.run("", user_expressions={"n": f"({query})"})["user_expressions"]["n"]["data"]["text/plain"]

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
