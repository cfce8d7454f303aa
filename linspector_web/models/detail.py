from django.db import models


class Detail(models.Model):
    """A part of a run's result that pages load on demand."""

    run = models.ForeignKey("Run", models.CASCADE, related_name="details")
    name = models.CharField(max_length=255)
    private = models.BooleanField()  # it quotes the owner's own tasks or corpus
    json = models.TextField()  # passed on as it is, never parsed here

    class Meta:
        constraints = (models.UniqueConstraint(fields=("run", "name"), name="one_detail_a_name"),)

    def __str__(self) -> str:
        return self.name
