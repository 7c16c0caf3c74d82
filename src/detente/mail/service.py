"""Mail's place in a server process."""

from detente.host.core import Host
from detente.mail.imap import Collector
from detente.mail.notices import Notices
from detente.mail.reminders import Reminders, Sweeper
from detente.mail.settings import MailSettings, mail_settings
from detente.mail.smtp import Courier


def attach(host: Host) -> MailSettings | None:
    """Each listener has a thread of its own, so a mail server that hangs holds up nothing else."""
    if settings := mail_settings(host.settings):
        host.listen(Notices())
        if settings.imap_host:
            host.listen(Collector(settings))
        host.listen(Reminders(settings.reminder_hours))
        host.listen(Courier(settings))
        host.listen(Sweeper())
    return settings
