import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("linspector_web", "0004_turns"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="plan",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="run",
            name="study",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="linspector_web.run",
            ),
        ),
    ]
